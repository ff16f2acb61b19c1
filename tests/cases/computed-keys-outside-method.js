// Trap: a method's computed key and a class's heritage are evaluated outside the parameters that follow them.
!function(){var e="key",t={[e](e){return e+1}};class n extends(function(e){return class{base=e}})(e){static[e+"s"]=t;[e](e){var t=e;return t}}console.log(t.key(1),Object.keys(n).join(),(new n).key(2),(new n).base)}();
