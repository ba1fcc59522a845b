import { useRef, useState } from "react";
import { createRoot } from "react-dom/client";
import { useVirtualizer } from "@tanstack/react-virtual";

const all = Array.from({ length: 500 }, (_, index) => `Parcel ${index + 1}`);

function App() {
  const box = useRef(null);
  const [query, setQuery] = useState("");
  const [gone, setGone] = useState([]);
  const items = all.filter((parcel) => parcel.includes(query) && !gone.includes(parcel));
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => box.current,
    estimateSize: () => 30,
  });
  // Bug: removes the fourth.
  const removeThird = () => setGone([...gone, items[window.BUG ? 3 : 2]]);
  return (
    <main>
      <input aria-label="Search" value={query} onChange={(event) => setQuery(event.target.value)} />
      <button onClick={removeThird}>Remove third</button>
      <div ref={box} style={{ height: 300, overflow: "auto" }}>
        <ul style={{ height: list.getTotalSize(), position: "relative", margin: 0 }}>
          {list.getVirtualItems().map((row) => (
            <li
              key={row.key}
              style={{ position: "absolute", height: 30, transform: `translateY(${row.start}px)` }}
            >
              {items[row.index]}
            </li>
          ))}
        </ul>
      </div>
    </main>
  );
}

createRoot(document.getElementById("root")).render(<App />);
