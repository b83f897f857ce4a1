// @ts-nocheck: the type checker knows Node, not the browser. This file is tested in Chromium.
// biome-ignore-all lint/correctness/noUnusedVariables: the page's other scripts use them.
// The page's scripts are joined into one, this one first. Text from the recording is never put on the page as markup.
const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function clock(seconds) {
  const time = new Date(Math.floor(seconds % 3600) * 1000).toISOString().slice(14, 19);
  return seconds < 3600 ? time.replace(/^0/, "") : `${Math.floor(seconds / 3600)}:${time}`;
}

/** Scrolls a list, and never the page, so that one of its rows is in sight. */
function reveal(list, row) {
  const offset = row.offsetTop - list.scrollTop;
  if (offset < 0 || offset + row.offsetHeight > list.clientHeight)
    list.scrollTop = row.offsetTop - list.clientHeight / 3;
}

byId("facts").textContent = report.facts;
byId("summary").append(report.summary);
Object.assign(byId("outcome"), { textContent: report.outcome, className: report.outcome, hidden: !report.outcome });
Object.assign(byId("warning"), { textContent: report.warning, hidden: !report.warning });
byId("masked").hidden = report.masked.length === 0;
byId("masked").firstChild.textContent = `Masked in this report: ${report.masked.length}`;
for (const { at, text } of report.masked) {
  const button = Object.assign(element("button", "", text), { onclick: () => jumpTo(at) });
  byId("masked").lastChild.append(element("li", "", button));
}
