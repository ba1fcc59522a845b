import { useState } from "react";
import { createRoot } from "react-dom/client";
import { AnimatePresence, motion } from "motion/react";

const fade = {
  initial: { opacity: 0, y: 10 },
  animate: { opacity: 1, y: 0 },
  exit: { opacity: 0 },
  transition: { duration: 0.2 },
};

function App() {
  const [step, setStep] = useState("Address");
  const [notes, setNotes] = useState(["Sale ends soon", "Free delivery"]);
  // Bug: keeps the dismissed note, and drops the others.
  const dismiss = (note) =>
    setNotes(notes.filter((each) => (window.BUG ? each === note : each !== note)));
  return (
    <main>
      <AnimatePresence mode="wait">
        <motion.h1 key={step} {...fade}>
          {step}
        </motion.h1>
      </AnimatePresence>
      <motion.button whileTap={{ scale: 0.95 }} onClick={() => setStep("Payment")}>
        Next
      </motion.button>
      <ul>
        <AnimatePresence>
          {notes.map((note) => (
            <motion.li key={note} layout {...fade}>
              {note}
              <button aria-label={`Dismiss ${note}`} onClick={() => dismiss(note)}>
                x
              </button>
            </motion.li>
          ))}
        </AnimatePresence>
      </ul>
    </main>
  );
}

createRoot(document.getElementById("root")).render(<App />);
