import { useState } from "react";
import { createRoot } from "react-dom/client";
import DatePicker from "react-datepicker";
import "react-datepicker/dist/react-datepicker.css";

const arrival = new Date(2025, 2, 10);

function App() {
  const [departure, setDeparture] = useState(new Date(2025, 2, 12));
  return (
    <main>
      <label htmlFor="departure">Departure</label>
      {/* Bug: a guest can leave before arriving. */}
      <DatePicker
        id="departure"
        selected={departure}
        onChange={setDeparture}
        minDate={window.BUG ? undefined : arrival}
      />
    </main>
  );
}

createRoot(document.getElementById("root")).render(<App />);
