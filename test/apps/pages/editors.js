import { javascript } from '@codemirror/lang-javascript';
import { basicSetup, EditorView } from 'codemirror';
import Quill from 'quill';
import 'quill/dist/quill.snow.css';

document.getElementById('root').innerHTML = `
  <h2>Letter</h2>
  <div id="letter" style="height: 160px"><p>Old draft</p></div>
  <h2>Script</h2>
  <div id="script"></div>`;

window.state = {
  letter: new Quill('#letter', { theme: 'snow' }),
  script: new EditorView({
    doc: '// Nothing yet\n',
    extensions: [basicSetup, javascript(), EditorView.theme({ '&': { height: '300px' } })],
    parent: document.getElementById('script'),
  }),
};
