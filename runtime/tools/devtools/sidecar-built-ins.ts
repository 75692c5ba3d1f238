// Loaded into the sidecar before its own code. It supports Node 20, but its CSS and heap tools call these newer built-ins.
import 'core-js/es/array/from-async.js';
import 'core-js/es/iterator/index.js';
import 'core-js/es/promise/with-resolvers.js';
import 'core-js/es/set/intersection.js';
import 'core-js/es/set/union.js';
