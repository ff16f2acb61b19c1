// Trap: a decorator can read its class's name, and a parameter's decorator cannot see the parameters.
export{};const o:string[]=[],e="outer",d=(t:any)=>{o.push(t.name)},m=(t:any,n:string)=>{o.push(t.constructor.name+n)},p=(t:string)=>(...n:any[])=>{o.push(t)};@d class A{}class B{@m f(@p(e) e:string){return e}}console.log(o.join(),new B().f("inner"));
