import { useState } from "react";
import { createRoot } from "react-dom/client";
import { Button, Drawer, MantineProvider, NumberInput, Select, Tabs, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import "@mantine/core/styles.css";

function App() {
  const [opened, { open, close }] = useDisclosure(false);
  const [plan, setPlan] = useState("Free");
  const [seats, setSeats] = useState(1);
  return (
    <Tabs defaultValue="profile">
      <Tabs.List>
        <Tabs.Tab value="profile">Profile</Tabs.Tab>
        <Tabs.Tab value="billing">Billing</Tabs.Tab>
      </Tabs.List>
      <Tabs.Panel value="profile">
        <Button onClick={open}>Help</Button>
        <Drawer opened={opened} onClose={close} title="Support">
          Write to us
        </Drawer>
      </Tabs.Panel>
      <Tabs.Panel value="billing">
        <Select label="Plan" data={["Free", "Team"]} value={plan} onChange={setPlan} />
        {/* Bug: there is no limit on seats. */}
        <NumberInput
          label="Seats"
          min={1}
          max={window.BUG ? undefined : 10}
          value={seats}
          onChange={setSeats}
        />
        <Text role="status">
          {plan} for {seats}
        </Text>
      </Tabs.Panel>
    </Tabs>
  );
}

createRoot(document.getElementById("root")).render(
  <MantineProvider>
    <App />
  </MantineProvider>,
);
