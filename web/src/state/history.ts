/** Keeps the URL and the page in step. A question is a step in the history; a change of view is not. */

import { batch, effect, untracked } from "@preact/signals";
import { keyOf } from "../api/exported";
import { formatAddress, parseAddress } from "./address";
import { ask, clear, failure, form, openForm, result, running } from "./result";
import { cluster, sourceKey } from "./source";
import { setView, view } from "./view";

export function startHistory(): void {
  /** The question in the URL, until there is a cluster to put it to. */
  let waiting = parseAddress("");
  let lastQuestion = "";
  let isFollowing = false;

  const answerWaiting = () => {
    const { asked, incomplete } = waiting;
    if (!asked || !cluster.peek()) return;
    waiting = parseAddress("");
    if (incomplete) openForm(asked);
    else void ask(asked);
  };
  const follow = () => {
    waiting = parseAddress(location.hash);
    lastQuestion = waiting.asked ? keyOf(waiting.asked) : "";
    isFollowing = true;
    batch(() => {
      view.value = waiting.view;
      clear();
      answerWaiting();
    });
    isFollowing = false;
  };
  addEventListener("popstate", follow);
  follow();

  effect(() => {
    if (cluster.value) untracked(answerWaiting);
  });

  effect(() => {
    const [shown, asked] = [view.value, result.value];
    const isUnsettled = running.value ?? failure.value ?? form.value;
    if (isFollowing || waiting.asked || (isUnsettled && !asked)) return;
    const fragment = formatAddress(shown, asked);
    const question = asked ? keyOf(asked) : "";
    const url = fragment ? `#${fragment}` : location.pathname + location.search;
    if (question === lastQuestion) history.replaceState(null, "", url);
    else history.pushState(null, "", url);
    lastQuestion = question;
  });

  // An answer about one cluster says nothing of the next.
  let lastSource: string | null = null;
  effect(() => {
    const isSwitch = lastSource !== null && lastSource !== sourceKey.value;
    lastSource = sourceKey.value;
    if (!isSwitch) return;
    untracked(() => {
      clear();
      setView({ node: "", pin: "", search: "" });
    });
  });
}
