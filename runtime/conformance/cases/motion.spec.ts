/** The events of CSS transitions and animations. */

import { expect } from "@playwright/test";
import { logOf, passes } from "./case";

/** Runs a script on a page that has been drawn, and gives the ends that it leads to. */
function ends(title: string, css: string, script: string, expected: string[]): void {
  const html = `<style>${css} @keyframes fade{to{opacity:0}} .last{animation:fade 250ms}</style>
    <main id=main><p id=a>a</p><p id=b>b</p></main><i>last</i>`;
  passes(title, html, async (page) => {
    await page.evaluate(`new Promise((done) => requestAnimationFrame(() => setTimeout(() => {
      ${script};
      watch("transitionend animationend", "propertyName", "animationName", "elapsedTime");
      $("i").className = "last"; $("i").addEventListener("animationend", done);
    })))`);
    const lines = (await logOf(page)).map((line) => line.replace(/ +/g, " "));
    expect(lines.sort()).toEqual(expected);
  });
}

ends(
  "a transition ends for each property that it names and that changes",
  `:root{--time:50ms} p{transition:opacity var(--time), color .1s ease 20ms, width 50ms} #b{transition-duration:0s;transition-delay:0s}
  .on p{opacity:0;color:red;width:9px;background-color:red}`,
  `$("#main").className = "on"`,
  ["transitionend a color 0.1", "transitionend a opacity 0.05"],
);

ends(
  "a transition of everything follows an inline style",
  "p{transition:50ms} .same{opacity:1;position:relative}",
  `$("#a").style.transform = "scale(2)"; $("#b").className = "same"`,
  ["transitionend a transform 0.05"],
);

ends(
  "an element that is hidden has no transition",
  "p{transition:opacity 50ms} #a.on{display:none} .on{opacity:.5}",
  `$("#a").className = "on"`,
  [],
);

ends(
  "an animation ends if it has keyframes and a last round",
  ".once{animation:40ms linear 2 fade} .ever{animation:fade 20ms infinite} .unknown{animation:nothing 20ms}",
  `$("#a").className = "once"; $("#b").className = "ever"; $("#main").className = "unknown";
  $("#main").insertAdjacentHTML("beforeend", "<p id=c class=once>c</p>")`,
  ["animationend a fade 0.08", "animationend c fade 0.08"],
);

ends(
  "an animation begins when its element comes into view",
  "p{display:none;animation:fade 40ms} .on #a{display:block}",
  `$("#main").className = "on"; $("#a").id = "a"; $("#b").className = "still hidden"`,
  ["animationend a fade 0.04"],
);
