import { createRoot } from 'react-dom/client';
import Select from 'react-select';
import AsyncSelect from 'react-select/async';

const options = (...values) => values.map((value) => ({ value, label: value }));
const FRUIT = options('Pineapple', 'Apple', 'Apricot', 'Banana', 'Cherry');
const TOWNS = options('Graz', 'Granada', 'Grenoble', 'Ghent');

const state = {};
window.state = state;

/** Answers late, as a server would. */
async function searchTowns(text) {
  await new Promise((resolve) => setTimeout(resolve, 300));
  return TOWNS.filter((town) => town.label.toLowerCase().includes(text.toLowerCase()));
}

createRoot(document.getElementById('root')).render(
  <div style={{ display: 'grid', gap: 8, width: 400 }}>
    <label htmlFor="juice">Juice</label>
    <Select inputId="juice" options={FRUIT} onChange={(fruit) => (state.juice = fruit.value)} />
    <label htmlFor="salad">Salad</label>
    <Select inputId="salad" isMulti options={FRUIT} onChange={(all) => (state.salad = all.map(({ value }) => value))} />
    <label htmlFor="town">Town</label>
    <AsyncSelect inputId="town" loadOptions={searchTowns} onChange={(town) => (state.town = town.value)} />
  </div>,
);
