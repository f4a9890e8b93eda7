
// Draws the view, and changes it as the reader asks.

const filters = document.getElementById("filters");
const chooser = document.getElementById("chooser");
const overview = document.getElementById("overview");
const sections = [...document.querySelectorAll("section.api")];
const VERDICTS = ["pass", "unsupported", "info", "departs", "known-failure", "skipped", "inconclusive", ...FAILURES];
const requirements = matrix.apis.flatMap((api, position) =>
  [...sections[position].querySelectorAll("tbody")].map((body, index) => ({
    api,
    body,
    row: api.rows[index],
    isOpen: false,
  })),
);
// A case that covers several requirements is open under one of them.
let holderOfOpenCase;

function change(changes) {
  Object.assign(view, changes);
  writeAddress();
  draw();
}

// A count in the overview, or a defect, knows nothing of the filters, so they must not hide its cases.
function pick(what, { keepsFilters }) {
  const cleared = keepsFilters ? {} : Object.fromEntries(FILTER_NAMES.map((name) => [name, ""]));
  Object.assign(view, cleared, NO_PICK, { case: "", of: "" }, what);
  writeAddress();
  arrive();
  document.querySelector(view.case ? ".case [aria-expanded=true]" : ".case button")?.focus({ preventScroll: true });
}

function countCell({ api, row }, cases, place, places) {
  const run = String(api.columns[place]);
  const chips = [...new Set(VERDICTS)].map((verdict) => {
    const has = (that) => (verdict === "departs" ? departs(that, place, places) : that.details[place]?.verdict === verdict);
    const number = cases.filter(has).length;
    if (number === 0) return undefined;
    const chip = button(`${row.id} ${run} ${verdict}`, `chip ${verdict}`, String(number));
    chip.title = chip.ariaLabel = `${number} ${verdict === "departs" ? "differ from the first run" : verdict}`;
    chip.addEventListener("click", (event) => {
      event.stopPropagation();
      pick({ run, verdict, rule: row.id, api: api.id }, { keepsFilters: true });
    });
    return chip;
  });
  return runCell(run, ...(chips.some(Boolean) ? chips : [element("small", "", "not run")]));
}

function drawRequirement(requirement) {
  const { api, body, row, isOpen } = requirement;
  const places = shownPlaces(api);
  const cases = matchingCases(api, row, places);
  const heading = body.rows[0];
  body.hidden = cases.length === 0;
  heading.querySelector("button").ariaExpanded = isOpen;
  [...heading.cells].slice(1).forEach((cell) => cell.remove());
  heading.append(...places.map((place) => countCell(requirement, cases, place, places)));
  const rowsOf = (testCase) => {
    const isOpenCase = requirement === holderOfOpenCase && view.case === testCase.id;
    const toggle = (of) => {
      holderOfOpenCase = requirement;
      change(isOpenCase && view.of === of ? { case: "", of: "" } : { case: testCase.id, of });
    };
    const line = caseRow(requirement, testCase, places, isOpenCase, toggle);
    return isOpenCase ? [line, detailRow(requirement, testCase, places)] : [line];
  };
  [...body.rows].slice(1).forEach((line) => line.remove());
  body.append(...(isOpen ? cases.flatMap(rowsOf) : []));
}

function drawRuns() {
  const runs = shownRuns();
  document.querySelectorAll("[data-run]").forEach((node) => (node.hidden = !runs.includes(Number(node.dataset.run))));
  for (const box of chooser.elements) {
    box.checked = runs.includes(Number(box.value));
    box.disabled = box.checked && runs.length === 1;
  }
  overview.style.setProperty("--columns", runs.length);
  matrix.apis.forEach((api, position) => {
    overview.tBodies[0].rows[position].hidden = shownPlaces(api).length === 0;
    sections[position].querySelector("table").style.setProperty("--columns", shownPlaces(api).length || 1);
  });
}

function pickedWords() {
  const column = matrix.columns[view.run];
  const what = view.defect ? column?.defects[view.defect]?.title : view.verdict.replace("departs", "info that differs");
  return `Only ${what} in ${column?.name}${view.rule && `, ${view.rule}`}`;
}

function draw() {
  const focused = document.activeElement?.dataset.key;
  drawRuns();
  requirements.forEach(drawRequirement);
  sections.forEach((section) => (section.hidden = !section.querySelector("tbody:not([hidden])")));
  const shown = requirements.filter(({ body }) => !body.hidden).length;
  filters.elements.matches.value = `${shown} of ${requirements.length} requirements`;
  Object.assign(filters.elements.picked, { hidden: !view.run, textContent: view.run && pickedWords() });
  if (focused) document.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
}

// Opens the rows that the view points at, and goes there.
function arrive() {
  FILTER_NAMES.forEach((name) => (filters.elements[name].value = view[name]));
  const casesOf = ({ api, row }) => matchingCases(api, row, shownPlaces(api));
  holderOfOpenCase = requirements.find((that) => view.case && casesOf(that).some(({ id }) => id === view.case));
  requirements.forEach((that) => (that.isOpen = that === holderOfOpenCase || Boolean(view.run)));
  draw();
  if (holderOfOpenCase) document.querySelector(".detail").previousSibling.scrollIntoView();
  else if (view.run) filters.scrollIntoView();
}

for (const requirement of requirements) {
  requirement.body.rows[0].addEventListener("click", () => {
    requirement.isOpen = !requirement.isOpen;
    change(requirement === holderOfOpenCase ? { case: "", of: "" } : {});
  });
}
for (const count of overview.querySelectorAll(".count")) {
  const [run, api] = [count.closest("td").dataset.run, count.closest("tr").dataset.api];
  count.ariaLabel = count.title;
  count.addEventListener("click", () => pick({ run, api, verdict: count.dataset.verdict }, { keepsFilters: false }));
}
for (const entry of document.querySelectorAll("[data-defect]")) {
  const [run, defect] = [entry.closest("details").dataset.run, entry.dataset.defect];
  const what = { run, defect, case: matrix.columns[run].defects[defect].example, of: run };
  entry.addEventListener("click", () => pick(what, { keepsFilters: false }));
}
chooser.addEventListener("input", () => {
  const chosen = [...chooser.elements].filter((box) => box.checked).map((box) => box.value);
  change({ runs: chosen.length < matrix.columns.length ? chosen.join() : "", ...(chosen.includes(view.run) ? {} : NO_PICK) });
});
filters.elements.picked.addEventListener("click", () => {
  requirements.forEach((that) => (that.isOpen = that === holderOfOpenCase && Boolean(view.case)));
  change(NO_PICK);
  filters.elements.q.focus();
});
filters.addEventListener("submit", (event) => event.preventDefault());
filters.addEventListener("input", () => change(Object.fromEntries(new FormData(filters))));
addEventListener("hashchange", () => {
  readAddress();
  arrive();
});
filters.hidden = false;
chooser.hidden = matrix.columns.length < 2;
readAddress();
arrive();
