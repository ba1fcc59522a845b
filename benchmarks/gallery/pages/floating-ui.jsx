import { useState } from "react";
import { createRoot } from "react-dom/client";
import {
  autoUpdate,
  flip,
  FloatingFocusManager,
  FloatingPortal,
  offset,
  shift,
  useClick,
  useDismiss,
  useFloating,
  useHover,
  useInteractions,
  useRole,
} from "@floating-ui/react";

function Popup({ label, role, children }) {
  const [open, onOpenChange] = useState(false);
  const { refs, floatingStyles, context } = useFloating({
    open,
    onOpenChange,
    middleware: [offset(8), flip(), shift()],
    whileElementsMounted: autoUpdate,
  });
  const isTip = role === "tooltip";
  const { getReferenceProps, getFloatingProps } = useInteractions([
    useHover(context, { enabled: isTip, delay: 100 }),
    useClick(context, { enabled: !isTip }),
    // Bug: a click outside does not close it.
    useDismiss(context, { outsidePress: !window.BUG }),
    useRole(context, { role }),
  ]);
  return (
    <>
      <button ref={refs.setReference} {...getReferenceProps()}>
        {label}
      </button>
      {open && (
        <FloatingPortal>
          <FloatingFocusManager context={context} disabled={isTip}>
            <div ref={refs.setFloating} style={floatingStyles} {...getFloatingProps()}>
              {children}
            </div>
          </FloatingFocusManager>
        </FloatingPortal>
      )}
    </>
  );
}

function App() {
  return (
    <main>
      <h1>Report</h1>
      <Popup label="Sync" role="tooltip">
        Last synced at noon
      </Popup>
      <Popup label="Share" role="dialog">
        <input aria-label="Email" />
      </Popup>
    </main>
  );
}

createRoot(document.getElementById("root")).render(<App />);
