export const STYLE = `
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1b2028; --soft: #5f6875; --line: #e2e5ea;
  --green: #15753a; --red: #c22a2a; --amber: #965a00; }
@media (prefers-color-scheme: dark) {
  :root { --page: #111418; --card: #1a1e24; --ink: #e7eaee; --soft: #9aa3af; --line: #2b313a;
    --green: #58cf85; --red: #ff8585; --amber: #f0b452; }
}
.passed { --tone: var(--green); }
.failed { --tone: var(--red); }
.infra { --tone: var(--amber); }
.cancelled, .skipped { --tone: var(--soft); }
* { box-sizing: border-box; }
body { max-width: 1080px; margin: 0 auto; padding: 32px 20px; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0 0 16px; font-size: 28px; letter-spacing: -0.02em; }
h2 { flex: 1 1 160px; margin: 0; font-size: 16px; }
header { margin-bottom: 24px; }
code { font: 13.5px/1.6 ui-monospace, Menlo, Consolas, monospace; }
.facts { margin: 6px 0; color: var(--soft); font-size: 13px; }
.bar { display: flex; gap: 3px; height: 8px; }
.bar span { border-radius: 4px; background: var(--tone); }
.badge { padding: 3px 10px; border-radius: 20px; color: var(--tone); font-size: 13px; font-weight: 600;
  white-space: nowrap; background: color-mix(in srgb, var(--tone) 13%, transparent); }
details { margin-bottom: 12px; border: 1px solid var(--line); border-radius: 12px; background: var(--card); }
summary { display: flex; flex-wrap: wrap; gap: 4px 12px; align-items: center; padding: 12px 18px; cursor: pointer; }
summary::after { content: '›'; color: var(--soft); font-size: 20px; }
details[open] summary::after { rotate: 90deg; }
.why { margin: 0 18px 8px; padding: 10px 14px; border-radius: 8px; white-space: pre-wrap;
  background: color-mix(in srgb, var(--tone) 9%, transparent); }
.body { display: flex; flex-wrap: wrap; gap: 24px; padding: 4px 18px 16px; }
.steps { flex: 1 1 440px; }
table { width: 100%; border-collapse: collapse; }
td { padding: 7px 6px; vertical-align: baseline; }
tr + tr td { border-top: 1px solid var(--line); }
.mark { width: 1%; color: var(--tone); font-weight: 700; }
.number { width: 1%; color: var(--soft); font-size: 13px; text-align: right; white-space: nowrap; }
.message { color: var(--soft); font-size: 13px; white-space: pre-wrap; }
tr.failed .message { color: var(--tone); }
.screens { display: flex; flex-wrap: wrap; gap: 14px; align-items: flex-start; }
.screens:empty { display: none; }
figure { width: 200px; margin: 6px 0 0; color: var(--soft); font-size: 13px; text-align: center; }
img { width: 100%; border: 1px solid var(--line); border-radius: 16px; }
figure.failed img { border: 2px solid var(--tone); }
`;
