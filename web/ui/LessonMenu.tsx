import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { course, loadCourse, solvedLessons } from "../state/course.ts";
import { openLesson } from "../state/documents.ts";
import { notify } from "../state/notices.ts";
import { scenario } from "../state/scenario.ts";
import { parts, t } from "../text/catalogue.ts";
import { wordsOf } from "../text/lesson.ts";
import { Icon } from "./Icon.tsx";
import { Menu } from "./Menu.tsx";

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
