// The benchmark's one-call rewrite for jscodeshift: po.sendPrompt(...) to harness.streamChat(...).
module.exports = (file, { jscodeshift: j }) =>
  j(file.source)
    .find(j.MemberExpression, { object: { name: "po" }, property: { name: "sendPrompt" } })
    .replaceWith(() => j.memberExpression(j.identifier("harness"), j.identifier("streamChat")))
    .toSource();
