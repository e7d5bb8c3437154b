<?xml version="1.0" encoding="UTF-8"?>
<pnml><net id="net" type="symmetricnet"><page id="page">
  <place id="P"><name><text>café</text></name>
    <type><structure><usersort declaration="pair"/></structure></type>
    <hlinitialMarking><structure><tuple>
      <subterm><useroperator declaration="low"/></subterm>
      <subterm><all><usersort declaration="r"/></all></subterm>
    </tuple></structure></hlinitialMarking></place>
  <place id="Q"><type><structure><usersort declaration="e"/></structure></type></place>
  <place id="D"><type><structure><dot/></structure></type></place>
  <transition id="T"><condition><structure><imply>
    <subterm><lessthan><variable refvariable="x"/><useroperator declaration="b"/></lessthan></subterm>
    <subterm><or>
      <equality><variable refvariable="x"/><useroperator declaration="low"/></equality>
      <not><gt><cardinality><all><bool/></all></cardinality><numberconstant value="1"/></gt></not>
    </or></subterm>
  </imply></structure></condition></transition>
  <arc id="in" source="P" target="T"><hlinscription><structure>
    <tuple><variable refvariable="x"/><predecessor><variable refvariable="n"/></predecessor></tuple>
  </structure></hlinscription></arc>
  <arc id="out" source="T" target="Q"><hlinscription><structure><subtract>
    <numberof><numberconstant value="2"/><all><usersort declaration="e"/></all></numberof>
    <add><useroperator declaration="next"><variable refvariable="x"/></useroperator></add>
  </subtract></structure></hlinscription></arc>
  <arc id="dot" source="T" target="D"><hlinscription><structure><dotconstant/></structure></hlinscription></arc>
</page><declaration><structure><declarations>
  <namedsort id="pair" name="Pair"><productsort><usersort declaration="e"/><usersort declaration="r"/></productsort></namedsort>
  <namedsort id="e" name="E"><cyclicenumeration><feconstant id="a" name="a"/><feconstant id="b" name="end"/></cyclicenumeration></namedsort>
  <namedsort id="r" name="R"><finiteintrange start="-1" end="0"/></namedsort>
  <partition id="parts" name="Parts"><usersort declaration="e"/>
    <partitionelement id="low" name="low"><useroperator declaration="a"/></partitionelement>
    <partitionelement id="high" name="high"><useroperator declaration="b"/></partitionelement></partition>
  <variabledecl id="x" name="x"><usersort declaration="e"/></variabledecl>
  <variabledecl id="n" name="n"><usersort declaration="r"/></variabledecl>
  <namedoperator id="next" name="next">
    <parameter><variabledecl id="y" name="y"><usersort declaration="e"/></variabledecl></parameter>
    <def><successor><variable refvariable="y"/></successor></def></namedoperator>
</declarations></structure></declaration></net></pnml>
