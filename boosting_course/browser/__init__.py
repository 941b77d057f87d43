"""Python in the page: exercises to solve and a live playground, on Pyodide. See docs/browser.md."""
