import $ from 'jquery';
import 'jquery-ui/dist/themes/base/jquery-ui.css';

// jQuery UI looks for this global as it loads.
window.jQuery = $;
require('jquery-ui/dist/jquery-ui.js');

$('#root').html(`
  <p><label for="language">Language</label> <input id="language"></p>
  <p><label for="speed">Speed</label> <select id="speed"><option>Slow<option>Medium<option>Fast<option>Fastest</select></p>
  <p><label for="start">Start</label> <input id="start"></p>
  <p><label for="seats">Seats</label> <input id="seats" value="1"></p>
  <h2>Lessons</h2>
  <ul id="lessons" style="width: 200px; padding: 0; list-style: none">
    <li>Syntax</li><li>Types</li><li>Testing</li><li>Tools</li>
  </ul>
  <button id="review">Review</button>
  <div id="summary" title="Course plan">Keep this plan?</div>`);

const state = {};
window.state = state;

$('#language').autocomplete({
  source: ['Java', 'JavaScript', 'Julia', 'Python'],
  select: (_, { item }) => {
    state.language = item.value;
  },
});
$('#speed').selectmenu();
$('#start').datepicker({ dateFormat: 'yy-mm-dd' });
$('#seats').spinner();
$('#lessons').sortable().children().addClass('ui-state-default').css({ margin: 4, padding: 8 });
$('#summary').dialog({
  autoOpen: false,
  modal: true,
  show: 'fade',
  hide: 'fade',
  buttons: {
    Keep() {
      state.kept = true;
      $(this).dialog('close');
    },
  },
});
$('#review').on('click', () => $('#summary').dialog('open'));
