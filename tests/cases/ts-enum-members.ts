// Trap: inside an enum a bare name may be a member, even of another block, and then hides a variable.
export{};const a=100,n=7;enum E{a=1,b=a+1,value=5,c=n*2}enum F{x=3}enum F{y=x+n}const x=50;function r(t:E){enum G{t=9,u=t+1}const o=G.u;return[t,o]}console.log(JSON.stringify(E),F.x,a,x,r(E.b).join());
