export const STYLE = `
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1b2028; --soft: #5b6471; --line: #e3e6eb;
  --green: #14703a; --red: #bd2626; --amber: #8a5300; --violet: #6340c4; }
@media (prefers-color-scheme: dark) {
  :root { --page: #101317; --card: #191d23; --ink: #e7eaee; --soft: #9aa3af; --line: #2a3039;
    --green: #58cf85; --red: #ff8585; --amber: #f0b452; --violet: #b7a2ff; }
}
.passed { --tone: var(--green); }
.flaky { --tone: var(--amber); }
.failed { --tone: var(--red); }
.infra { --tone: var(--violet); }
.cancelled, .skipped { --tone: var(--soft); }
* { box-sizing: border-box; }
body { max-width: 1120px; margin: 0 auto; padding: 32px 20px 64px; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { display: flex; gap: 12px; align-items: center; margin: 4px 0 16px; font-size: 30px; letter-spacing: -0.02em; }
h1::before { content: ''; width: 14px; height: 14px; border-radius: 50%; background: var(--tone); }
h2, h4, dt { color: var(--soft); font-size: 12px; font-weight: 600; letter-spacing: 0.04em; text-transform: uppercase; }
h2 { margin: 32px 0 10px; }
h3 { flex: 1 1 160px; margin: 0; font-size: 15px; }
h4 { margin: 16px 0 6px; }
code, pre { font: 13px/1.6 ui-monospace, Menlo, Consolas, monospace; }
pre { max-height: 280px; margin: 0; padding: 10px 14px; overflow: auto; border-radius: 8px; background: var(--page); }
.facts, figure, .message, .time { color: var(--soft); font-size: 13px; }
p.facts { margin: 12px 0 0; }
.bar { display: flex; gap: 3px; height: 8px; }
.bar span { min-width: 8px; border-radius: 4px; background: var(--tone); }
.totals { display: flex; flex-wrap: wrap; gap: 12px 32px; align-items: center; justify-content: space-between; margin-top: 16px; }
.totals p, dl, dd { margin: 0; }
dl { display: flex; flex-wrap: wrap; gap: 8px 28px; font-variant-numeric: tabular-nums; }
.badge { display: inline-block; padding: 1px 10px; border-radius: 20px; color: var(--tone); font-size: 13px;
  font-weight: 600; white-space: nowrap; background: color-mix(in srgb, var(--tone) 12%, transparent); }

.matrix, .result { border: 1px solid var(--line); border-radius: 12px; background: var(--card); }
.matrix { max-height: 520px; overflow: auto; }
table { width: 100%; border-spacing: 0; }
th, td { padding: 8px 18px; text-align: left; white-space: nowrap; }
thead th { position: sticky; top: 0; background: var(--card); color: var(--soft); font-size: 13px; }
tbody th { max-width: 320px; overflow: hidden; text-overflow: ellipsis; }
tbody th, td { border-top: 1px solid var(--line); }
td a { text-decoration: none; }

.result { margin-bottom: 8px; }
.result > div { scroll-margin-top: 72px; }
summary { display: flex; flex-wrap: wrap; gap: 4px 12px; align-items: center; padding: 10px 18px; cursor: pointer; }
summary::after { content: '›'; margin-left: auto; color: var(--soft); font-size: 20px; line-height: 1; }
details[open] > summary::after { rotate: 90deg; }
.attempt { border-top: 1px solid var(--line); font-size: 14px; }
.panel { padding: 2px 18px 14px; }
.why { margin: 0 0 12px; padding: 10px 14px; border-left: 3px solid var(--tone); border-radius: 8px; white-space: pre-wrap;
  background: color-mix(in srgb, var(--tone) 8%, transparent); }

.compared { display: flex; gap: 16px; margin-bottom: 16px; }
.compared h4 { margin-top: 0; }
.viewer { position: relative; }
.pictured { min-height: 500px; padding-right: 250px; }
/* Reversed, so that a long list starts at its end, where the failure is. */
.steps { display: flex; flex-direction: column-reverse; max-height: 500px; overflow: auto; }
ol { margin: 0; padding: 0; }
li { display: grid; grid-template-columns: 14px auto 1fr 64px; gap: 10px; align-items: baseline; padding: 6px 10px;
  border-radius: 8px; outline-offset: -2px; }
li > .facts { min-width: 16px; text-align: right; white-space: nowrap; }
li:hover, li:focus { background: var(--page); }
.mark { color: var(--tone); font-weight: 700; }
.message { white-space: pre-wrap; }
li.failed .message { color: var(--tone); }
.time { text-align: right; white-space: nowrap; }
.time i { display: block; min-width: 2px; height: 3px; margin-left: auto; border-radius: 2px; background: var(--tone); opacity: 0.55; }
figure { display: none; position: absolute; top: 0; right: 0; width: 226px; height: 500px; margin: 0; flex-direction: column;
  gap: 6px; align-items: center; justify-content: center; background: var(--card); }
.pictured .key figure, .pictured li:focus figure, .pictured li:hover figure { display: flex; }
li:focus figure { z-index: 1; }
li:hover figure { z-index: 2; }
img { max-width: 100%; max-height: 470px; border: 1px solid var(--line); border-radius: 20px; }
li.failed img { border: 2px solid var(--tone); }
@media (max-width: 720px) {
  .pictured { padding: 0 0 510px; min-height: 0; }
  figure { top: auto; bottom: 0; width: 100%; }
  li { padding-inline: 2px; }
}
`;
