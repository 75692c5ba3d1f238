// The same orders in each kit's table. The query names the kit, as in tables.html?antd.
import {
  Checkbox,
  Table,
  TableBody,
  TableCell,
  TableFooter,
  TableHead,
  TablePagination,
  TableRow,
} from '@mui/material';
import { AllCommunityModule, createGrid, ModuleRegistry } from 'ag-grid-community';
import { Table as AntTable, Tag } from 'antd';
import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';

const HEADERS = ['Order', 'Customer', 'Status', 'Balance', 'Paid'];
const CUSTOMERS = ['Acme, Inc.', '北京茶行', 'Müller "Bau"'];
// Each order is there twice, so that rows which are alike must be kept.
const ordersOf = (count) =>
  Array.from({ length: count }, (_, key) => {
    const order = key >> 1;
    return {
      key,
      Order: `A-${order}`,
      Customer: CUSTOMERS[order % 3],
      Status: order % 4 ? 'Open' : 'Late',
      Balance: ((order * 37) % 503) - 200.5,
      Paid: order % 5 === 0,
    };
  });

function Antd({ orders, ...options }) {
  const render = {
    Order: (order) => <a href={`#${order}`}>{order}</a>,
    Status: (status) => <Tag>{status}</Tag>,
    Paid: String,
  };
  const columns = HEADERS.map((title, at) => ({
    title,
    dataIndex: title,
    render: render[title],
    width: 300,
    fixed: at === 0 && 'left',
    sorter: title === 'Balance',
  }));
  return <AntTable dataSource={orders} columns={columns} rowSelection={{}} scroll={{ x: 1600, y: 400 }} {...options} />;
}

/** Each page comes a moment after its number, as from a server. */
function Mui({ orders }) {
  const [page, setPage] = useState(0);
  const [shown, setShown] = useState(orders.slice(0, 25));
  useEffect(() => {
    const timer = setTimeout(() => setShown(orders.slice(25 * page, 25 * page + 25)), 300);
    return () => clearTimeout(timer);
  }, [orders, page]);
  const cellsOf = (order) =>
    HEADERS.map((name) => (
      <TableCell key={name}>{name === 'Paid' ? <Checkbox checked={order.Paid} /> : order[name]}</TableCell>
    ));
  return (
    <Table size="small">
      <TableHead>
        <TableRow>
          {HEADERS.map((name) => (
            <TableCell key={name}>{name}</TableCell>
          ))}
        </TableRow>
      </TableHead>
      <TableBody>
        {shown.map((order) => (
          <TableRow key={order.key}>{cellsOf(order)}</TableRow>
        ))}
      </TableBody>
      <TableFooter>
        <TableRow>
          <TablePagination count={orders.length} page={page} rowsPerPage={25} onPageChange={(_, to) => setPage(to)} />
        </TableRow>
      </TableFooter>
    </Table>
  );
}

function drawGrid(root, orders) {
  ModuleRegistry.registerModules([AllCommunityModule]);
  root.style.height = '640px';
  const columnDefs = HEADERS.map((field, at) => ({ field, filter: true, floatingFilter: true, pinned: at === 0 }));
  createGrid(root, { rowData: orders, columnDefs });
}

const KITS = {
  antd: [137, (root, orders) => createRoot(root).render(<Antd orders={orders} pagination={{ pageSize: 20 }} />)],
  mui: [112, (root, orders) => createRoot(root).render(<Mui orders={orders} />)],
  'ag-grid': [10_000, drawGrid],
};
const [count, draw] = KITS[location.search.slice(1)];
const orders = ordersOf(count);
draw(document.getElementById('root'), orders);
window.state = { lines: [HEADERS, ...orders.map((order) => HEADERS.map((name) => String(order[name])))] };
