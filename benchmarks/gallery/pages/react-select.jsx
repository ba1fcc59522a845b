import { useState } from "react";
import { createRoot } from "react-dom/client";
import Select from "react-select";

const options = ["Basil", "Olives", "Onion", "Truffle"].map((label) => ({
  label,
  value: label,
  soldOut: label === "Truffle",
}));

function App() {
  const [chosen, setChosen] = useState([]);
  return (
    <main>
      <p data-testid="order">{chosen.map((each) => each.label).join(", ") || "Plain"}</p>
      <label htmlFor="toppings">Toppings</label>
      <Select
        isMulti
        inputId="toppings"
        options={options}
        value={chosen}
        onChange={setChosen}
        // Bug: what is sold out can be ordered.
        isOptionDisabled={(option) => !window.BUG && option.soldOut}
      />
    </main>
  );
}

createRoot(document.getElementById("root")).render(<App />);
