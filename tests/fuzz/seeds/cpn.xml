<?xml version="1.0" encoding="UTF-8"?>
<workspaceElements><cpnet>
  <globbox><block>
    <color><id>N</id><int><with><ml>0</ml><ml>3</ml></with></int><timed/></color>
    <color><id>S</id><string/></color>
    <color><id>E</id><enum><id>a</id><id>b</id></enum></color>
    <color><id>P</id><product><id>N</id><id>E</id></product></color>
    <color><id>L</id><list><id>E</id></list></color>
    <color><layout>colset U = union One : E + None;</layout></color>
    <var><type><id>N</id></type><id>n</id><id>m</id></var>
    <globref><id>step</id><ml>1</ml></globref>
    <use><ml>"input.sml"</ml></use>
  </block></globbox>
  <page id="top"><pageattr name="Top"/>
    <place id="A"><text>Café</text><type><text>N</text></type><initmark><text>1`0 ++ 1`1@2</text></initmark></place>
    <place id="B"><text>B</text><type><text>S</text></type><initmark><text>drink</text></initmark></place>
    <trans id="S"><text>S</text><subst subpage="work" portsock="(In,A)"/></trans>
  </page>
  <page id="work"><pageattr name="Work"/>
    <place id="In"><text>In</text><type><text>N</text></type><port type="I/O"/></place>
    <place id="Out"><text>Out</text><type><text>P</text></type></place>
    <place id="F"><text>F</text><type><text>S</text></type><fusioninfo name="Set"/></place>
    <trans id="T"><text>Do</text><cond><text>[n &lt; 3]</text></cond><time><text>@+1</text></time>
      <code><text>input (n); output (m); action next n</text></code><priority><text>5</text></priority></trans>
    <arc orientation="PtoT"><transend idref="T"/><placeend idref="In"/><annot><text>n</text></annot></arc>
    <arc orientation="TtoP"><transend idref="T"/><placeend idref="In"/><annot><text>m</text></annot></arc>
    <arc orientation="TtoP"><transend idref="T"/><placeend idref="Out"/><annot><text>(n, E.ran ())</text></annot></arc>
    <arc orientation="BOTHDIR"><transend idref="T"/><placeend idref="F"/><annot><text>"thé"</text></annot></arc>
  </page>
  <fusion name="Set"><fusion_elm idref="B"/><fusion_elm idref="F"/></fusion>
  <instances><instance page="top"><instance trans="S"/></instance></instances>
</cpnet></workspaceElements>
val drink = "thé";
fun next n = n + !step;
