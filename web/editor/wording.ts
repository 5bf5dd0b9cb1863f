// An editor's own words, CodeMirror's among them, kept in the page's language.

import { closeSearchPanel, openSearchPanel, searchPanelOpen } from "@codemirror/search";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView, placeholder, ViewPlugin } from "@codemirror/view";
import { type MessageId, t } from "../language/catalogue.ts";
import { english } from "../language/english.ts";
import { language } from "../language/language.ts";

/** CodeMirror looks a phrase up by its English, so these messages must have its exact words. */
const PHRASES = Object.keys(english).filter((id): id is MessageId => id.startsWith("codemirror."));

export function phrases(): Extension {
  return EditorState.phrases.of(Object.fromEntries(PHRASES.map((id) => [english[id], t(id)])));
}

export function wording(content: "schema" | "payloads"): Extension {
  const compartment = new Compartment();
  const words = (): Extension => [
    phrases(),
    placeholder(t(`editor.${content}.placeholder`)),
    EditorView.contentAttributes.of({ "aria-label": t(`editor.${content}`) }),
  ];
  // A state that was put away, as a referenced schema's is, may come back in another language.
  let worded = language.peek();
  const follower = ViewPlugin.define((view) => {
    let isAlive = true;
    const reword = (): void => {
      if (!isAlive || worded === language.peek()) return;
      worded = language.peek();
      view.dispatch({ effects: compartment.reconfigure(words()) });
      // The search panel is worded when it opens.
      if (searchPanelOpen(view.state) && closeSearchPanel(view)) openSearchPanel(view);
    };
    // A view takes no transaction while it is being built.
    const unsubscribe = language.subscribe(() => queueMicrotask(reword));
    return {
      destroy(): void {
        isAlive = false;
        unsubscribe();
      },
    };
  });
  return [compartment.of(words()), follower];
}
