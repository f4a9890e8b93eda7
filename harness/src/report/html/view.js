"use strict";
// What the reader has chosen to see. It lives in the address, so that a view can be sent to someone.

const matrix = JSON.parse(document.getElementById("matrix").textContent);
const FILTER_NAMES = ["q", "api", "level", "show"];
// These say which count, or which defect, was clicked.
const PICK_NAMES = ["run", "verdict", "rule", "defect"];
const NO_PICK = Object.fromEntries(PICK_NAMES.map((name) => [name, ""]));
// `of` is the one run whose account of the open `case` is shown, if not all are.
const VIEW_NAMES = [...FILTER_NAMES, "runs", ...PICK_NAMES, "case", "of"];
const FAILURES = ["fail", "crash", "timeout", "missing", "unexpected-pass", "known-failure", "broken"];
const view = {};

function readAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  VIEW_NAMES.forEach((name) => (view[name] = wanted.get(name) ?? ""));
}

function writeAddress() {
  const given = VIEW_NAMES.filter((name) => view[name]).map((name) => [name, view[name]]);
  history.replaceState(null, "", `#${new URLSearchParams(given)}`.replaceAll("%3A", ":").replaceAll("%2C", ","));
}

function shownRuns() {
  const all = [...matrix.columns.keys()];
  const chosen = all.filter((run) => view.runs.split(",").includes(String(run)));
  return chosen.length > 0 ? chosen : all;
}

// A place is a position among the runs of one API.
function shownPlaces(api) {
  const runs = shownRuns();
  return [...api.columns.keys()].filter((place) => runs.includes(api.columns[place]));
}

function detailsAt(testCase, places) {
  return places.map((place) => testCase.details[place]).filter(Boolean);
}

// Whether an info case recorded something else than in the first run that is shown.
function departs(testCase, place, places) {
  const own = testCase.details[place];
  return Boolean(own?.comparable) && own.like !== detailsAt(testCase, places).find((that) => that.comparable).like;
}

const hasVerdict = (verdicts) => (details) => details.some((detail) => verdicts.includes(detail.verdict));
const SHOWN_IF = new Map([
  ["failures", hasVerdict(FAILURES)],
  ["gaps", hasVerdict(["skipped", "inconclusive"])],
  ["differences", (details) => new Set(details.map((detail) => detail.like)).size > 1],
]);

function isPicked(api, testCase, places) {
  if (!view.run) return true;
  const place = api.columns.indexOf(Number(view.run));
  const detail = testCase.details[place];
  if (view.defect) return detail?.defect === Number(view.defect);
  return view.verdict === "departs" ? departs(testCase, place, places) : detail?.verdict === view.verdict;
}

function matchingCases(api, row, places) {
  const differsFrom = (chosen, own) => chosen && chosen !== own;
  if (differsFrom(view.api, api.id) || differsFrom(view.level, row.level) || differsFrom(view.rule, row.id)) return [];
  const words = view.q.toLowerCase().split(/\s+/);
  const matches = (testCase) => {
    const text = `${row.id} ${row.rule} ${testCase.id} ${testCase.summary}`.toLowerCase();
    const details = detailsAt(testCase, places);
    const isShown = details.length > 0 && (SHOWN_IF.get(view.show)?.(details) ?? true);
    return isShown && words.every((word) => text.includes(word)) && isPicked(api, testCase, places);
  };
  return row.cases.map((position) => api.cases[position]).filter(matches);
}
