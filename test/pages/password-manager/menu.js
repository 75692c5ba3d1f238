document.querySelector('button').addEventListener('click', () => parent.postMessage('chosen', '*'));
parent.postMessage('menu ready', '*');
