#pragma once

namespace trawl::page {

// Every state of a thing has a sign or a weight of line too, so that it shows without colour.
inline constexpr const char* kStyle = R"css(
:root {
  color-scheme: light dark;
  --paper: #fff; --panel: #f5f7f9; --ink: #1b2430; --soft: #566273; --rule: #d9dfe6; --line: #66727f;
  --plain: #2563a8; --plain-tint: #c5d8ee; --good: #17753c; --good-tint: #e2f4e7;
  --warning: #946000; --warning-tint: #fdf2d5; --bad: #c02626; --bad-tint: #fde6e4;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --paper: #12171e; --panel: #1a212b; --ink: #e3e8ee; --soft: #9ba8b8; --rule: #2f3a48; --line: #8d9aaa;
    --plain: #74aef0; --plain-tint: #2b4565; --good: #5fcb87; --good-tint: #15311f;
    --warning: #e5b548; --warning-tint: #382d10; --bad: #ff8a80; --bad-tint: #421c1b;
  }
}
.plain { --tone: var(--plain); --tint: var(--panel); --sign: "\2022"; }
.good { --tone: var(--good); --tint: var(--good-tint); --sign: "\2713"; }
.warning, .mixed { --tone: var(--warning); --tint: var(--warning-tint); --sign: "!"; }
.bad { --tone: var(--bad); --tint: var(--bad-tint); --sign: "\2717"; }

* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
body {
  margin: 0 auto; padding: 2rem 1.5rem 4rem; max-width: 70rem; overflow-wrap: break-word;
  background: var(--paper); color: var(--ink);
  font: 15px/1.5 -apple-system, "Segoe UI", Roboto, "Noto Sans", Helvetica, Arial, sans-serif;
}
h1 { margin: 0; font-size: 1.9rem; line-height: 1.2; letter-spacing: -.01em; }
h2 { margin: 3rem 0 .8rem; padding-bottom: .3rem; border-bottom: 2px solid var(--ink); font-size: 1.3rem; }
h2 b, nav b { margin-right: .3em; color: var(--soft); font-weight: 400; }
h3 { margin: 1.6rem 0 .4rem; font-size: 1rem; }
h3 small { margin-left: .4em; font-weight: 400; }
h2, h3 { break-after: avoid; }
p { margin: .6rem 0; max-width: 54rem; }
a { color: var(--plain); text-decoration: none; }
a:hover { text-decoration: underline; }
code { font: .87em/1.45 ui-monospace, Menlo, Consolas, "Liberation Mono", monospace; unicode-bidi: isolate; }
small, header p, figcaption { color: var(--soft); }
header p { margin: .3rem 0 0; max-width: none; }
header .banner {
  margin-top: 1rem; padding: .6rem .9rem; border: 2px solid var(--warning); border-radius: 6px;
  background: var(--warning-tint); color: var(--ink);
}
nav {
  display: flex; flex-wrap: wrap; gap: .2rem 1.2rem; margin: 1.1rem 0 1.3rem; padding: .55rem 0;
  border: solid var(--rule); border-width: 1px 0; font-size: .92em;
}

.tiles { display: flex; flex-wrap: wrap; gap: .6rem; }
.tiles a {
  flex: 1 1 auto; min-width: 7rem; max-width: 20rem; padding: .65rem .9rem; border-radius: 6px;
  background: var(--tint); color: var(--soft); font-size: .88em; text-decoration: none;
}
.tiles b { display: block; color: var(--tone); font-size: 1.5rem; line-height: 1.3; white-space: nowrap; }
.tiles .plain b { color: var(--ink); }
.columns { display: flex; flex-wrap: wrap; gap: 0 2.5rem; }
.columns > div { flex: 2 1 22rem; min-width: 0; }
.columns > div:first-child { flex: 3 1 32rem; }
.findings, .gaps { margin: 0; padding: 0; list-style: none; }
.findings li, .gaps li { position: relative; margin: .25rem 0; padding-left: 1.5rem; }
.findings li::before, .gaps li::before {
  content: var(--sign, "\2013"); position: absolute; left: 0; width: 1rem; color: var(--tone);
  font-weight: 700; text-align: center;
}
.gaps { color: var(--soft); }
.gap { padding-left: .7rem; border-left: 3px solid var(--warning); color: var(--soft); }

.rows {
  width: fit-content; min-width: min(100%, 36rem); max-width: 100%; overflow: auto;
  border: 1px solid var(--rule); border-radius: 6px;
}
.rows.many { max-height: 38rem; }
table { width: 100%; border-collapse: collapse; font-size: .93em; }
th, td { padding: .3rem .75rem; text-align: left; vertical-align: baseline; }
th { position: sticky; top: 0; background: var(--panel); color: var(--soft); font-weight: 600; white-space: nowrap; }
td { border-top: 1px solid var(--rule); }
td code { white-space: nowrap; }
td:has(.long) { min-width: 17em; }
td .long, code.long { white-space: normal; overflow-wrap: anywhere; }
code.command { display: block; padding: .6rem .8rem; border-radius: 6px; background: var(--panel); white-space: pre-wrap; }
tr { break-inside: avoid; }
.n { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.badge { color: var(--tone); white-space: nowrap; }
.badge::before { content: var(--sign); display: inline-block; width: 1.2em; font-weight: 700; }
.badge.plain { color: var(--soft); }
.meter { display: inline-block; width: 7rem; height: .55em; margin-left: .7em; background: var(--rule); }
.meter i { display: block; height: 100%; background: var(--tone); }

.figures { display: flex; flex-wrap: wrap; gap: 0 1rem; }
.figures > figure { display: flex; flex: 1 1 auto; flex-direction: column; max-width: 100%; }
.figures .picture { display: flex; flex: 1 1 auto; }
figure { position: relative; margin: 0; break-inside: avoid; }
figcaption { margin-top: .35rem; font-size: .88em; }
.picture { padding: .8rem; overflow: auto; border: 1px solid var(--rule); border-radius: 6px; }
.picture svg { display: block; margin: auto; max-width: 100%; height: auto; max-height: 75rem; }
.zoom { position: absolute; top: 1.75rem; right: 0; color: var(--soft); font-size: .88em; cursor: pointer; }
.zoom:has(:checked) + .picture { max-height: 90vh; }
.zoom:has(:checked) + .picture svg { flex: none; max-width: none; max-height: none; }
svg text { fill: var(--ink); font-family: Helvetica, Arial, "Liberation Sans", sans-serif; }
svg .node > :not(text), svg .edge > :not(text) { stroke: var(--tone, var(--line)); stroke-width: 1; }
svg .node > :not(text) { fill: var(--tint, var(--panel)); }
svg .node > :is(path, polygon, ellipse) ~ :not(text) { fill: none; }
svg .holder > text:first-of-type { font-weight: 700; }
svg .edge > polygon, svg .node.point > ellipse { fill: var(--tone, var(--line)); }
svg .edge text { fill: var(--soft); stroke: var(--paper); stroke-width: 2.5; stroke-linejoin: round; paint-order: stroke; }
svg .bad > :not(text) { stroke-width: 2.2; }
svg .mixed > :not(text) { stroke-width: 1.8; }
svg .edge.bad text { fill: var(--bad); }
svg .faint { opacity: .45; }
svg .cluster > * { stroke: var(--line); stroke-opacity: .55; fill: var(--plain); fill-opacity: .04; }
.chart text { fill: var(--soft); font-size: 12px; }
.chart line { stroke: var(--rule); }
.chart .band { fill: var(--plain-tint); }
.chart .course { fill: none; stroke: var(--plain); stroke-width: 2; }
.figures .chart { width: 30rem; max-width: 100%; }
.chart .all { fill: var(--plain); }
.chart .unvisited { fill: var(--plain-tint); }
.chart .visited { fill: var(--good); }
.key { margin-right: 1em; white-space: nowrap; }
.key::before {
  content: ""; display: inline-block; width: 1.3em; height: .8em; margin-right: .35em;
  border: 1px solid var(--tone, var(--line)); background: var(--tint, var(--panel)); vertical-align: -.08em;
}
.key.bad::before { border-width: 3px; }
.key.mixed::before { border-width: 2px; }
.key.faint::before { opacity: .45; }
.key.continued::before { border-style: dashed; }
.key.final::before { border: 3px double var(--line); }

@page { margin: 16mm 14mm; @bottom-right { content: counter(page) " of " counter(pages); font: 8pt sans-serif; } }
@media print {
  html { font-size: 11px; }
  body { padding: 0; max-width: none; font-size: 8.5pt; line-height: 1.35; }
  h2 + p { break-after: avoid; }
  td code { white-space: normal; }
  h2 { margin-top: 1.8rem; }
  .zoom { display: none; }
  .rows, .picture { max-height: none !important; overflow: visible; }
  .rows { border-width: 0 0 1px; border-radius: 0; }
  th { position: static; }
  .picture svg { zoom: .7; max-width: 100% !important; max-height: 300mm !important; }
}
)css";

}  // namespace trawl::page
