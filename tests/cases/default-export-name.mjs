// Trap: a default export's own name is local, but it shows as the name of the exported function.
export default function e(){}const t=()=>{},n=r=>r+1;export{t as other};import(import.meta.url).then(o=>console.log(o.default.name,o.other.name,n(1)));
