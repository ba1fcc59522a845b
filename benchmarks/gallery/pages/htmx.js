import htmx from "htmx.org";

// Bug: an out-of-band part inside a template is not swapped.
htmx.config.allowNestedOobSwaps = !window.BUG;
