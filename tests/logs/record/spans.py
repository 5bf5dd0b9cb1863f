"""Makes OpenTelemetry spans with fixed ids and times, and exports them."""

from collections.abc import Iterable, Sequence
from io import StringIO
from itertools import count

from google.protobuf.json_format import MessageToDict
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan, TracerProvider
from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from opentelemetry.sdk.trace.id_generator import IdGenerator

from recording import compact
from scenario import SECONDS, Json

# A span's name and attributes.
Described = tuple[str, Json]


class FixedIds(IdGenerator):
    def __init__(self) -> None:
        self.numbers = count(1)

    def generate_trace_id(self) -> int:
        return 1

    def generate_span_id(self) -> int:
        return next(self.numbers)


def finished(described: Iterable[Described]) -> Sequence[ReadableSpan]:
    exporter = InMemorySpanExporter()
    provider = TracerProvider(resource=Resource({"service.name": "docs"}), id_generator=FixedIds())
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    for second, (name, attributes) in enumerate(described, SECONDS):
        span = provider.get_tracer("docs").start_span(name, attributes=attributes, start_time=second * 10**9)
        span.end((second + 1) * 10**9)
    return exporter.get_finished_spans()


def printed(described: Iterable[Described]) -> list[str]:
    out = StringIO()
    ConsoleSpanExporter(out=out).export(finished(described))
    return out.getvalue().splitlines()


def otlp(described: Iterable[Described]) -> list[str]:
    return [compact(MessageToDict(encode_spans(finished(described)), use_integers_for_enums=True))]
