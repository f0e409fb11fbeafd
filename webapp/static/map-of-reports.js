// Asks for the pins in view, and lists the reports of the one that is chosen.
import { FIT, clamp, loadLeaflet, openMap, pin } from "./maps.js";

const box = document.querySelector("[data-pins]");
const compact = new Intl.NumberFormat(document.documentElement.lang, { notation: "compact" });
const corners = (south, west, north, east) => [[south, west], [north, east]];

// The page's own filters go with every request.
async function ask(path, extra, signal) {
  const query = new URLSearchParams({ ...Object.fromEntries(new URLSearchParams(location.search)), ...extra });
  query.delete("page");
  const answer = await fetch(`${path}?${query}`, { signal }).catch(() => null);
  const text = answer?.ok ? await answer.text().catch(() => null) : null;
  if (!signal?.aborted) box.querySelector("[role=status]").textContent = text ? "" : box.dataset.failed;
  return text;
}

async function choose(map, { south, west, north, east }) {
  const isSpread = south !== north || west !== east;
  if (isSpread) {
    map.fitBounds(corners(south, west, north, east), FIT);
    map.getContainer().focus();
  }
  const page = await ask(location.pathname, { south, west, north, east });
  if (!page) return;
  const listed = document.getElementById("listed");
  listed.replaceChildren(...new DOMParser().parseFromString(page, "text/html").getElementById("listed").children);
  if (!isSpread) listed.focus();
}

async function start() {
  const canvas = box.querySelector("[data-map]");
  await loadLeaflet(canvas);
  const map = openMap(canvas, { maxZoom: 15 });
  let shown = new Map();
  let asking;
  map.on("moveend", async () => {
    asking?.abort();
    asking = new AbortController();
    const view = map.getBounds().pad(0.1);
    const edges = { south: clamp(view.getSouth(), 90), west: clamp(view.getWest(), 180), north: clamp(view.getNorth(), 90), east: clamp(view.getEast(), 180) };
    const answer = await ask(box.dataset.pins, { ...edges, zoom: map.getZoom() }, asking.signal);
    if (!answer) return;
    // A pin that stays is not drawn again, so that it keeps the keyboard's focus.
    const before = shown;
    const { pins, is_whole: isWhole } = JSON.parse(answer);
    box.querySelector("[data-partly]").hidden = isWhole;
    shown = new Map(pins.map((each) => {
      const key = JSON.stringify(each);
      return [key, before.get(key) ?? draw(map, each, isWhole)];
    }));
    for (const [key, marker] of before) if (!shown.has(key)) marker.remove();
  });
  map.fitBounds(corners(...JSON.parse(document.getElementById("bounds").textContent)), FIT);
}

function draw(map, each, isWhole) {
  const kind = each.lost === each.count ? "lost" : each.lost ? "both" : "found";
  // A pin has room for three characters.
  const text = isWhole ? compact.format(each.count) : `${Math.min(each.count, 99)}+`;
  const marker = pin([each.y, each.x], text, kind, each.label).addTo(map);
  marker.getElement().ariaLabel = each.label;
  return marker.on("click", () => choose(map, each)).on("keydown", ({ originalEvent }) => {
    if (!["Enter", " "].includes(originalEvent.key)) return;
    originalEvent.preventDefault();
    choose(map, each);
  });
}

if (box) start();
