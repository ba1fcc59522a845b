import { useState } from "react";
import { createRoot } from "react-dom/client";
import { Button, Form, Input, Modal, Popconfirm, Select, Table } from "antd";

function App() {
  const [rows, setRows] = useState([
    { name: "Bolts", store: "North" },
    { name: "Nuts", store: "North" },
  ]);
  const [open, setOpen] = useState(false);
  const [form] = Form.useForm();
  // Bug: removes all that is in the same store.
  const key = window.BUG ? "store" : "name";
  const remove = (row) => setRows(rows.filter((each) => each[key] !== row[key]));
  const add = (row) => {
    setRows([...rows, row]);
    setOpen(false);
  };
  const columns = [
    { title: "Name", dataIndex: "name" },
    { title: "Store", dataIndex: "store" },
    {
      title: "Actions",
      render: (_, row) => (
        <Popconfirm title="Are you sure?" onConfirm={() => remove(row)}>
          <Button>Delete</Button>
        </Popconfirm>
      ),
    },
  ];
  return (
    <main>
      <Button type="primary" onClick={() => setOpen(true)}>
        New part
      </Button>
      <Table rowKey="name" columns={columns} dataSource={rows} />
      <Modal
        title="New part"
        open={open}
        okText="Save"
        onOk={form.submit}
        onCancel={() => setOpen(false)}
      >
        <Form form={form} onFinish={add}>
          <Form.Item name="name" label="Name" rules={[{ required: true, message: "Give a name" }]}>
            <Input />
          </Form.Item>
          <Form.Item name="store" label="Store">
            <Select options={["North", "South"].map((value) => ({ value, label: value }))} />
          </Form.Item>
        </Form>
      </Modal>
    </main>
  );
}

createRoot(document.getElementById("root")).render(<App />);
