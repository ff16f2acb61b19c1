// Trap: var at the top of a CommonJS file keeps the wrapper's value, and let may not repeat a wrapper's name.
var exports,module=module||{};let t=typeof exports;const n=e=>{var require=e+1;return require};console.log(t,typeof module.exports,n(1));
