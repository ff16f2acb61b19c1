// Trap: eval adds a var that hides an outer one, and reads a global that a new name could hide.
globalThis.value="global",function(){var e="outer";function r(t){return(eval)(t),[e,(n=>n+e)(1)]}console.log(r("var e='inner'+value").join())}(),function(t){var n=t+1;console.log(n)}(1);
