import { Button, Dropdown, Popconfirm, Table, Tabs, Transfer, Tree } from 'antd';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

const KINDS = ['Tool', 'Food', 'Toy'];
const ITEMS = Array.from({ length: 57 }, (_, index) => ({
  key: index,
  name: `Item ${index}`,
  price: (index * 37) % 101,
  kind: KINDS[index % 3],
}));
const FOLDERS = [
  {
    key: 'documents',
    title: 'Documents',
    children: [
      { key: 'reports', title: 'Reports' },
      { key: 'notes', title: 'Notes' },
    ],
  },
  { key: 'pictures', title: 'Pictures' },
];

const state = {};
window.state = state;

function Stock() {
  const [items, setItems] = useState(ITEMS);
  state.items = items;

  function actions(item) {
    const archive = () => setItems(items.map((each) => (each.key === item.key ? { ...item, kind: 'Archived' } : each)));
    return (
      <>
        <Popconfirm title="Are you sure?" onConfirm={() => setItems(items.filter((each) => each.key !== item.key))}>
          <Button type="link">Delete</Button>
        </Popconfirm>
        <Dropdown menu={{ items: [{ key: 'archive', label: 'Archive' }], onClick: archive }}>
          <Button type="link">More</Button>
        </Dropdown>
      </>
    );
  }

  const columns = [
    { title: 'Name', dataIndex: 'name' },
    { title: 'Price', dataIndex: 'price', sorter: (one, other) => one.price - other.price },
    {
      title: 'Kind',
      dataIndex: 'kind',
      filters: KINDS.map((kind) => ({ text: kind, value: kind })),
      onFilter: (kind, item) => item.kind === kind,
    },
    { title: 'Actions', render: actions },
  ];

  function remember(pagination, filters, sorter) {
    state.page = pagination.current;
    state.kinds = filters.kind;
    state.order = sorter.order;
  }
  return <Table size="small" dataSource={items} columns={columns} onChange={remember} />;
}

function Access() {
  const [members, setMembers] = useState([]);
  state.members = members;
  return (
    <>
      <Transfer
        dataSource={['Ann', 'Bob', 'Cy'].map((key) => ({ key }))}
        render={(person) => person.key}
        targetKeys={members}
        onChange={setMembers}
        onSelectChange={(ticked) => (state.ticked = ticked)}
      />
      <Tree checkable treeData={FOLDERS} onCheck={(folders) => (state.folders = folders)} />
    </>
  );
}

const TABS = [
  { key: 'stock', label: 'Stock', children: <Stock /> },
  { key: 'access', label: 'Access', children: <Access /> },
];
createRoot(document.getElementById('root')).render(<Tabs items={TABS} />);
