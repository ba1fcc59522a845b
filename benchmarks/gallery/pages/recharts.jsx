import { useState } from "react";
import { createRoot } from "react-dom/client";
import { Bar, BarChart, Legend, ResponsiveContainer, Tooltip, XAxis, YAxis } from "recharts";

const months = [
  { month: "Jan", Sales: 40, Costs: 25 },
  { month: "Feb", Sales: 55, Costs: 30 },
  { month: "Mar", Sales: 35, Costs: 20 },
];

function App() {
  const [recent, setRecent] = useState(false);
  // Bug: takes the first two months.
  const lastTwo = window.BUG ? months.slice(0, 2) : months.slice(-2);
  return (
    <main>
      <label>
        <input type="checkbox" checked={recent} onChange={() => setRecent(!recent)} />
        Last two months
      </label>
      <ResponsiveContainer width="100%" height={300}>
        <BarChart data={recent ? lastTwo : months}>
          <XAxis dataKey="month" />
          <YAxis />
          <Tooltip />
          <Legend />
          <Bar dataKey="Sales" fill="teal" />
          <Bar dataKey="Costs" fill="orange" />
        </BarChart>
      </ResponsiveContainer>
    </main>
  );
}

createRoot(document.getElementById("root")).render(<App />);
