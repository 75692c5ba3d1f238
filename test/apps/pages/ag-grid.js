import { AllCommunityModule, createGrid, ModuleRegistry } from 'ag-grid-community';

ModuleRegistry.registerModules([AllCommunityModule]);

const COLOURS = ['Red', 'Green', 'Blue'];
const rows = Array.from({ length: 500 }, (_, index) => ({
  sku: `SKU-${index}`,
  quantity: 1000 + ((index * 37) % 503),
  colour: COLOURS[index % 3],
  listed: false,
}));

const root = document.getElementById('root');
root.style.height = '420px';
const grid = createGrid(root, {
  rowData: rows,
  defaultColDef: { editable: true },
  columnDefs: [
    { field: 'sku', filter: true, floatingFilter: true, editable: false },
    { field: 'quantity' },
    { field: 'colour', cellEditor: 'agSelectCellEditor', cellEditorParams: { values: COLOURS } },
    { field: 'listed' },
  ],
});
window.state = { rows, grid };
