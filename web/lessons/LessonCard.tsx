// The lesson on show: a question, then its answer and a task.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { proposeSolution } from "../changes/changes.ts";
import type { Lesson, LessonWords } from "../core/types.ts";
import { course, loadCourse } from "../documents/course.ts";
import { leaveLesson, openLesson } from "../documents/documents.ts";
import { parts, sentences, t } from "../language/catalogue.ts";
import { scenario } from "../scenario/scenario.ts";
import { wordsOf } from "../scenario/words.ts";
import { Icon } from "../shared/Icon.tsx";
import { Message } from "../shared/Message.tsx";
import { missParts, prose } from "./messages.ts";
import { checkResult, guess, isPredicting } from "./progress.ts";

interface Props {
  lesson: Lesson;
  words: Partial<LessonWords>;
}

/** The space between two sentences, which Chinese does not have. */
const gap = (): string => t("list.sentences");

export function LessonTitle({ lesson: { number } }: { lesson: Lesson }): JSX.Element {
  return (
    <div class="lesson-title">
      <h2>
        <small>{number ? t("lesson.number", { number }) : t("lesson.name")}</small>{" "}
        {wordsOf(scenario.value).title}
      </h2>
      <button
        type="button"
        class="quiet"
        aria-label={t("lesson.leave")}
        title={t("lesson.leave")}
        onClick={leaveLesson}
      >
        <Icon name="cross" />
      </button>
    </div>
  );
}

/** Give it a new `key` for another document. */
export function LessonCard({ lesson }: { lesson: Lesson }): JSX.Element {
  const words = wordsOf(scenario.value);
  const card = useRef<HTMLElement>(null);
  // The button that was pressed is gone, so the focus moves to the card that replaced it.
  useEffect(() => card.current?.focus(), [isPredicting.value]);
  return (
    <section class="lesson" ref={card} tabIndex={-1} aria-label={t("lesson.name")}>
      {isPredicting.value ? (
        <Question lesson={lesson} words={words} />
      ) : (
        <>
          <Answer lesson={lesson} words={words} />
          {lesson.goal && <Task lesson={lesson} words={words} />}
        </>
      )}
    </section>
  );
}

function Question({ words: { note, question, choices } }: Props): JSX.Element {
  const choose = (choice: number | "skipped") => (): void => {
    guess.value = choice;
  };
  return (
    <div class="question">
      {note && <p class="note">{note}</p>}
      <fieldset>
        <legend>
          <Message parts={prose(question)} />
        </legend>
        {choices?.map((choice, index) => (
          <button type="button" onClick={choose(index)}>
            <Message parts={prose(choice)} />
          </button>
        ))}
      </fieldset>
      <button type="button" class="link" onClick={choose("skipped")}>
        {t("lesson.skip")}
      </button>
    </div>
  );
}

function Answer({ lesson: { answer = 0 }, words }: Props): JSX.Element {
  const isRight = guess.value === answer;
  return (
    <div class="answer">
      {words.note && <p class="note aside">{words.note}</p>}
      <p>
        {typeof guess.value === "number" && (
          <b class={isRight ? "outcome-clean" : "outcome-slipped"}>
            {t(isRight ? "lesson.right" : "lesson.wrong")}
          </b>
        )}
        {gap()}
        <Message parts={prose(words.explanation)} />
      </p>
    </div>
  );
}

function Task({ lesson: { goal, fix, number }, words }: Props): JSX.Element {
  const [showsHint, setShowsHint] = useState(false);
  const now = checkResult.value;
  const isSolved = now?.kind === "solved";
  const status =
    now === null
      ? []
      : now.kind === "solved"
        ? prose(words.takeaway)
        : now.kind === "failed"
          ? parts("status.failed")
          : sentences(parts("lesson.notYet"), missParts(now, goal?.ownColumns ?? false));
  return (
    <div class="task" data-solved={isSolved}>
      <div>
        {!isSolved && (
          <p>
            <b>{t("lesson.task")}</b>
            {gap()}
            <Message parts={prose(words.task)} />
          </p>
        )}
        <p role="status">
          {isSolved && <b class="outcome-clean">{t("lesson.solved")}</b>}
          {gap()}
          <Message parts={status} />
        </p>
        <p aria-live="polite">{showsHint && !isSolved && <Message parts={prose(words.hint)} />}</p>
      </div>
      <div class="task-actions">
        {!isSolved && words.hint && (
          <button type="button" aria-expanded={showsHint} onClick={() => setShowsHint(!showsHint)}>
            {t("lesson.hint")}
          </button>
        )}
        {!isSolved && fix && (
          <button type="button" onClick={() => proposeSolution(fix)}>
            {t("lesson.showFix")}
          </button>
        )}
        {isSolved && number && <Next number={number + 1} />}
      </div>
    </div>
  );
}

function Next({ number }: { number: number }): JSX.Element {
  // A lesson that came from a draft has not loaded the others. If that fails, opening one says so.
  useEffect(() => void loadCourse().catch(() => {}), []);
  const isOver = course.value.length > 0 && number > course.value.length;
  return (
    <button type="button" class="accent" onClick={isOver ? leaveLesson : () => openLesson(number)}>
      {t(isOver ? "lesson.finish" : "lesson.next")}
    </button>
  );
}
