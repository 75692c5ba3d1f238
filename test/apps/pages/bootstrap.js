import 'bootstrap';
import 'bootstrap/dist/css/bootstrap.css';
import flatpickr from 'flatpickr';
import 'flatpickr/dist/flatpickr.css';

document.getElementById('root').innerHTML = `
  <form class="vstack gap-3 align-items-start" id="booking">
    <div class="card" style="width: 18rem">
      <div class="card-body">
        <h2 class="card-title h5">Winter offer</h2>
        <p>Two nights for the price of one.</p>
        <a href="#winter" class="stretched-link">Choose this offer</a>
      </div>
    </div>
    <label>Arrival <input class="form-control" name="arrival"></label>
    <label>Departure <input class="form-control" name="departure"></label>
    <div>
      <input type="checkbox" class="btn-check" name="breakfast" id="breakfast">
      <label class="btn btn-outline-primary" for="breakfast">Breakfast</label>
    </div>
    <div class="form-floating">
      <input class="form-control" name="voucher" id="voucher" placeholder="Voucher">
      <label for="voucher">Voucher</label>
    </div>
    <div class="dropdown">
      <button type="button" class="btn btn-secondary dropdown-toggle" data-bs-toggle="dropdown" aria-expanded="false">Room</button>
      <ul class="dropdown-menu">
        <li><button type="button" class="dropdown-item">Single</button></li>
        <li><button type="button" class="dropdown-item">Double</button></li>
      </ul>
    </div>
    <button type="button" class="btn btn-primary" data-bs-toggle="modal" data-bs-target="#guest">Add a guest</button>
    <button class="btn btn-success">Keep for later</button>
    <p role="status"></p>
  </form>
  <div class="modal fade" id="guest" tabindex="-1" aria-label="Guest">
    <div class="modal-dialog"><div class="modal-content">
      <div class="modal-body"><label>Guest's name <input class="form-control" name="guest" form="booking"></label></div>
      <div class="modal-footer"><button class="btn btn-primary" data-bs-dismiss="modal">Done</button></div>
    </div></div>
  </div>`;

const form = document.getElementById('booking');
const state = {
  arrival: flatpickr(form.elements.arrival, { defaultDate: '2031-01-10' }),
  departure: flatpickr(form.elements.departure, { allowInput: true }),
};
window.state = state;

form.querySelector('.dropdown-menu').addEventListener('click', (event) => {
  state.room = event.target.textContent;
  form.querySelector('.dropdown-toggle').textContent = `Room: ${state.room}`;
});
form.addEventListener('submit', (event) => {
  event.preventDefault();
  state.saved = Object.fromEntries(new FormData(form));
  form.querySelector('[role=status]').textContent = 'Your booking is kept for a day.';
});
