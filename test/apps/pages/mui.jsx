import * as mui from '@mui/material';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

const { Alert, Autocomplete, Button, Checkbox, Dialog, DialogActions, DialogTitle, FormControlLabel } = mui;
const { MenuItem, Rating, Slider, Snackbar, Stack, Switch, TextField } = mui;

const FRUIT = ['Apple', 'Apricot', 'Banana', 'Cherry', 'Pineapple'];

function Subscription() {
  const [state, setState] = useState({ name: '', notes: '', size: '', days: [], budget: [20, 80], ripeness: 30 });
  window.state = state;
  const change = (changes) => setState((old) => ({ ...old, ...changes }));
  const bound = (key) => ({ value: state[key], onChange: (event) => change({ [key]: event.target.value }) });
  const keep = (key) => (_, value) => change({ [key]: value });
  const multiple = { select: { multiple: true, renderValue: (days) => days.join(', ') } };
  const send = () => change({ confirming: false, sent: state.name !== '', rejected: state.name === '' });

  return (
    <Stack spacing={2} sx={{ width: 500 }}>
      <TextField label="Full name" {...bound('name')} />
      <TextField label="Notes" multiline {...bound('notes')} />
      <TextField label="Size" select {...bound('size')}>
        {['Small', 'Medium', 'Large'].map((size) => (
          <MenuItem key={size} value={size}>
            {size}
          </MenuItem>
        ))}
      </TextField>
      <TextField label="Days" select slotProps={multiple} {...bound('days')}>
        {['Monday', 'Tuesday', 'Wednesday'].map((day) => (
          <MenuItem key={day} value={day}>
            <Checkbox checked={state.days.includes(day)} />
            {day}
          </MenuItem>
        ))}
      </TextField>
      <Autocomplete
        options={FRUIT}
        onChange={keep('fruit')}
        renderInput={(input) => <TextField {...input} label="Fruit" />}
      />
      <Slider aria-label="Ripeness" value={state.ripeness} onChange={keep('ripeness')} />
      <Slider
        getAriaLabel={(index) => ['Lowest price', 'Highest price'][index]}
        value={state.budget}
        onChange={keep('budget')}
      />
      <Rating onChange={keep('stars')} sx={{ alignSelf: 'start' }} />
      <FormControlLabel label="Reminders" control={<Switch onChange={keep('reminders')} />} />
      <Button onClick={() => change({ confirming: true })}>Continue</Button>
      <Dialog open={Boolean(state.confirming)}>
        <DialogTitle>Start the fruit box?</DialogTitle>
        <DialogActions>
          <Button onClick={() => change({ confirming: false })}>Not now</Button>
          <Button onClick={send}>Start</Button>
        </DialogActions>
      </Dialog>
      <Snackbar open={Boolean(state.rejected)}>
        <Alert severity="error">We need your name first</Alert>
      </Snackbar>
      <Snackbar open={Boolean(state.sent)} message="Your fruit box has started" />
    </Stack>
  );
}

createRoot(document.getElementById('root')).render(<Subscription />);
