"""Names that would break a page, a chart, a comment, a spreadsheet or a path if they ran."""

NAMES = [
    "</script><script>window.ran=1</script>",
    '<img src=x onerror="window.ran=1">',
    "<!-- <script>",
    "a|b **bold** [link](https://example.com) `code` ~~gone~~",
    "@octocat fixes #1 :smile: www.example.com",
    "=HYPERLINK(1+1)",
    "1. - gpt-3.14159 & $x$ \\ {{ 7 * 7 }}",
    "../../outside",
    "datum.x' + \"__proto__",
    "模型😀" * 20,
]
WITH_CONTROLS = "bell\x07 tab\t\x1b[31mred\x00\nline \ud83d"
