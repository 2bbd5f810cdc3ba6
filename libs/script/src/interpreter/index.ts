export { interpret, type Interpretation, type Player } from './interpret.js';
export { stepTitle } from './step-title.js';
export { typedCharacters } from './typed.js';
