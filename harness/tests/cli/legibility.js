// The body of a function: measures every text of the page, all opened, at a phone's width and in both colour schemes.
const WIDTH = 390;
document.documentElement.style.width = `${WIDTH}px`;
all(".requirement [aria-expanded=false]").forEach((button) => button.click());
all("details").forEach((details) => (details.open = true));

const pieces = [];
for (const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
  const [node, range] = [walker.currentNode, new Range()];
  range.selectNodeContents(node);
  const boxes = [...range.getClientRects()].filter((box) => box.width > 0);
  if (node.data.trim() && boxes.length > 0 && node.parentElement.checkVisibility()) pieces.push({ node, boxes });
}

const canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
// Paints the colours over each other, and gives the relative luminance as WCAG defines it.
function luminance(colours) {
  for (const colour of colours) {
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
  }
  const linear = (byte) => (byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
  const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map(linear);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}
const backgrounds = (node) => (node ? [...backgrounds(node.parentElement), getComputedStyle(node).backgroundColor] : []);
function contrast({ parentElement: holder }) {
  const both = [backgrounds(holder), [...backgrounds(holder), getComputedStyle(holder).color]].map(luminance);
  return (Math.max(...both) + 0.05) / (Math.min(...both) + 0.05);
}

const shared = (a, b, low, high) => Math.min(a[high], b[high]) - Math.max(a[low], b[low]);
const collide = (a, b) => shared(a, b, "left", "right") > 1 && shared(a, b, "top", "bottom") > 4;
const overlaps = (own, index) =>
  pieces.slice(index + 1).some((other) => own.boxes.some((a) => other.boxes.some((b) => collide(a, b))));
const textsOf = (found) => found.map(({ node }) => node.data.trim());
return {
  measured: pieces.length,
  outside: textsOf(pieces.filter(({ boxes }) => boxes.some((box) => box.left < 0 || box.right > WIDTH))),
  overlapping: textsOf(pieces.filter(overlaps)),
  faint: ["light", "dark"].flatMap((scheme) => {
    document.documentElement.style.colorScheme = scheme;
    return textsOf(pieces.filter(({ node }) => contrast(node) < 4.5)).map((text) => `${scheme}: ${text}`);
  }),
};
