<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns:y="http://www.yworks.com/xml/graphml"><graph>
  <node id="s"><data><y:NodeLabel>Start</y:NodeLabel></data></node>
  <node id="frame"><graph>
    <node id="a"><y:NodeLabel>v_Café SHARED:S
INIT: n = 0; REQTAG=R1, R2</y:NodeLabel></node>
    <node id="b"><y:NodeLabel>v_B /* note */ BLOCKED</y:NodeLabel></node>
  </graph></node>
  <node id="note"><y:UMLNoteNode/></node>
  <edge source="s" target="a"><y:EdgeLabel>e_Init / list = [1];</y:EdgeLabel></edge>
  <edge source="a" target="a"><y:EdgeLabel>e_Add [n &lt; list[0]] / n++; weight=0.3 dependency=1 // more</y:EdgeLabel></edge>
  <edge source="a" target="b"><y:PolyLineEdge/></edge>
</graph></graphml>
