// Trap: elements use React without naming it, so it can be neither renamed nor hidden, and it reads component names.
const React={Fragment:"all",createElement:(t,n,...r)=>[t.name??t,n?.as?.name,...r].join("|")};function A(){}const B=()=>{},C=()=>{};function o(t,n){const r=t+n;return<><A as={C}>{r}</A><B/></>}console.log(o(1,2));
