// Runs between RequireJS and the widget manager, which would otherwise look for anywidget on a CDN.
requirejs.config({ waitSeconds: 0, paths: { anywidget: new URL("vendor/anywidget", document.currentScript.src).href } });

// The manager typesets labels through MathJax 2's queue, which MathJax 3 lacks.
if (window.MathJax) {
  MathJax.Hub = {
    Queue([, , element]) {
      if (element.textContent.includes("\\(")) MathJax.startup.promise.then(() => MathJax.typesetPromise([element]));
    },
  };
}
