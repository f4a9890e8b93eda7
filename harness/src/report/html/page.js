"use strict";

const matrix = JSON.parse(document.getElementById("matrix").textContent);
const filters = document.getElementById("filters");
const FILTER_NAMES = ["q", "api", "level", "show"];
const FAILURES = ["fail", "crash", "timeout", "missing", "unexpected-pass", "known-failure"];

const hasVerdict = (verdicts) => (testCase) => testCase.details.some((detail) => verdicts.includes(detail?.verdict));
const SHOWN_IF = new Map([
  ["failures", hasVerdict(FAILURES)],
  ["gaps", hasVerdict(["skipped", "inconclusive"])],
  ["differences", (testCase) => testCase.differs],
]);

// Strings become text nodes, so nothing that a library said is ever parsed as markup.
function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children.filter(Boolean));
  return node;
}

function verdictChip(detail) {
  return element("span", `chip ${detail.departs ? "departs" : detail.verdict}`, detail.verdict);
}

function definitions(lines) {
  const entries = lines.flatMap(({ label, text, position }) => [
    element("dt", "", label),
    element("dd", label && `is-${label}`, element("span", "", text), position && element("small", "", position)),
  ]);
  return element("dl", "", ...entries);
}

function accountOf(column, detail) {
  const observations = detail.observations.map(([name, value], index) => ({
    label: index === 0 ? "values" : "",
    text: `${name} = ${value}`,
  }));
  const place = element("small", "", column.place, " ", column.simulated && element("em", "", "simulated"));
  const lines = [...detail.account.slice(0, -1), ...observations, detail.account.at(-1)];
  return element("article", "", element("h3", "", verdictChip(detail), column.name, place), definitions(lines));
}

function detailRow(api, row, testCase, places) {
  const statement = definitions([
    { label: "rule", text: row.id ? `${row.id}: ${row.rule}` : "none", position: row.source },
    { label: "case", text: testCase.summary, position: testCase.source },
  ]);
  const accounts = places
    .filter((place) => testCase.details[place])
    .map((place) => accountOf(matrix.columns[api.columns[place]], testCase.details[place]));
  const cell = Object.assign(element("td", "", statement, ...accounts), { colSpan: api.columns.length + 1 });
  return element("tr", "detail", cell);
}

function caseCell(detail) {
  if (!detail) return element("td", "", element("small", "", "not run"));
  const recorded = detail.verdict === "info" && detail.observations.map(([, value]) => value).join(", ");
  return element("td", "", element("button", "", verdictChip(detail), recorded && element("code", "", recorded)));
}

// A click on the name opens every column's account, and a click on a cell only its own.
function caseRow(api, row, testCase) {
  const name = element("button", "", element("code", "", testCase.id));
  const line = element("tr", "case", element("th", "", name), ...testCase.details.map(caseCell));
  let opened;
  line.addEventListener("click", (event) => {
    const index = event.target.closest("td, th")?.cellIndex ?? 0;
    const wasOpen = opened?.index === index;
    opened?.detail.remove();
    const places = index === 0 ? [...api.columns.keys()] : [index - 1];
    opened = wasOpen ? undefined : { index, detail: detailRow(api, row, testCase, places) };
    if (opened) line.after(opened.detail);
    name.ariaExpanded = Boolean(opened);
  });
  return line;
}

function matchingCases(api, row) {
  const { q, api: chosen, level, show } = Object.fromEntries(new FormData(filters));
  if ((chosen && chosen !== api.id) || (level && level !== row.level)) return [];
  const words = q.toLowerCase().split(/\s+/);
  const hasWords = ({ id, summary }) => {
    const text = `${row.id} ${row.rule} ${id} ${summary}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };
  return row.cases.map((position) => api.cases[position]).filter(hasWords).filter(SHOWN_IF.get(show) ?? Boolean);
}

const sections = [...document.querySelectorAll("section.api")];
const requirements = matrix.apis.flatMap((api, position) =>
  [...sections[position].querySelectorAll("tbody")].map((body, index) => ({ api, body, row: api.rows[index] })),
);

function draw({ api, body, row }) {
  const cases = matchingCases(api, row);
  const heading = body.rows[0];
  const isOpen = heading.querySelector("button").ariaExpanded === "true";
  body.hidden = cases.length === 0;
  body.replaceChildren(heading, ...(isOpen ? cases.map((testCase) => caseRow(api, row, testCase)) : []));
}

function applyFilters() {
  requirements.forEach(draw);
  sections.forEach((section) => (section.hidden = !section.querySelector("tbody:not([hidden])")));
  const shown = requirements.filter(({ body }) => !body.hidden).length;
  filters.elements.matches.value = `${shown} of ${requirements.length} requirements`;
}

// The filters live in the address, so that a view can be sent to someone.
function readAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  FILTER_NAMES.forEach((name) => (filters.elements[name].value = wanted.get(name) ?? ""));
  applyFilters();
}

for (const requirement of requirements) {
  const heading = requirement.body.rows[0];
  heading.addEventListener("click", () => {
    const button = heading.querySelector("button");
    button.ariaExpanded = button.ariaExpanded !== "true";
    draw(requirement);
    button.focus({ preventScroll: true });
  });
}
filters.addEventListener("submit", (event) => event.preventDefault());
filters.addEventListener("input", () => {
  applyFilters();
  history.replaceState(null, "", `#${new URLSearchParams([...new FormData(filters)].filter(([, value]) => value))}`);
});
addEventListener("hashchange", readAddress);
filters.hidden = false;
readAddress();
