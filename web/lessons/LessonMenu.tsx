import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { course, loadCourse } from "../documents/course.ts";
import { openLesson } from "../documents/documents.ts";
import { parts, t } from "../language/catalogue.ts";
import { scenario } from "../scenario/scenario.ts";
import { wordsOf } from "../scenario/words.ts";
import { Icon } from "../shared/Icon.tsx";
import { Menu } from "../shared/Menu.tsx";
import { notify } from "../shared/notices.ts";
import { solvedLessons } from "./solved.ts";

export function LessonMenu(): JSX.Element {
  return (
    <Menu label={[t("lessons.menu"), <Icon name="down" />]}>{(close) => <Lessons close={close} />}</Menu>
  );
}

function Lessons({ close }: { close: () => void }): JSX.Element {
  useEffect(() => {
    loadCourse().catch(() => notify({ tone: "error", message: parts("lessons.failed") }));
  }, []);
  const solved = solvedLessons();
  return (
    <div class="course">
      <p>{t("lessons.about")}</p>
      <ol>
        {course.value.map((lesson, index) => {
          const number = index + 1;
          const choose = (): void => {
            close();
            void openLesson(number);
          };
          return (
            <li key={number}>
              <button
                type="button"
                class="menu-item"
                aria-current={number === scenario.value.lesson?.number}
                onClick={choose}
              >
                <span class="number">{number}</span> <span>{wordsOf(lesson).title}</span>
                {solved.includes(number) && (
                  <span class="solved" role="img" aria-label={t("lesson.solved")}>
                    <Icon name="check" />
                  </span>
                )}
              </button>
            </li>
          );
        })}
      </ol>
    </div>
  );
}
