import { parseCallArguments } from '../src/commands/call-arguments.js';

test.each([
  [[], {}],
  [['{"target": {"id": "a"}}'], { target: { id: 'a' } }],
  [['text=007', 'submit=true', 'target.id=12'], { text: '007', submit: true, target: { id: '12' } }],
  [['text={a=b}\nc', 'target=7'], { text: '{a=b}\nc', target: '7' }],
  [['x=50%', 'y=.5', 'arguments=["-a"]', 'env.N=1'], { x: '50%', y: 0.5, arguments: ['-a'], env: { N: '1' } }],
  [['target={"id": "a"}', 'target.index=1'], { target: { id: 'a', index: 1 } }],
])('%j is read', (words, args) => {
  expect(parseCallArguments(words)).toEqual(args);
});

test.each([
  [['General'], 'is not key=value'],
  [['{text: 1}'], 'not valid JSON'],
  [['text=a', 'text=b'], 'clashes'],
  [['target=a', 'target.index=1'], 'clashes'],
])('%j is refused', (words, message) => {
  expect(() => parseCallArguments(words)).toThrow(message);
});
