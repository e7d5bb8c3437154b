<?xml version="1.0" encoding="UTF-8"?>
<PcML>
  <States><Root Name="All" Type="XOR" Default="On">
    <State Name="On" Type="XOR" Default="Café" History="deep">
      <State Name="Café" Type="BASIC"/><State Name="Tea" Type="BASIC"/>
    </State>
    <State Name="Off" Type="BASIC"/>
  </Root></States>
  <Conditions>
    <InState Name="tea" State="Tea"/><NotCondition Name="other" Condition="tea"/>
    <OrCondition Name="any" Cond1="tea" Cond2="other"/>
  </Conditions>
  <Outputs><Output Name="bell" Value="ring"/></Outputs>
  <Actions><OutputTriggerAction Name="sound" Output="bell"/></Actions>
  <Events>
    <Stochastic Name="turn" Value="2"/><Conditioned Name="stop" Value="1" Condition="any"/>
    <Conditioned Name="back" Event="turn" Condition="other"/><FalseCondition Name="left" Condition="tea"/>
  </Events>
  <Probabilities><Probability Name="half" Value="0.5"/></Probabilities>
  <Transitions>
    <Transition Source="Café" Event="turn" Destination="Tea" Action="sound" Probability="half"/>
    <Transition Source="On" Event="stop" Destination="Off" Condition="tea"/>
    <Transition Source="Off" Event="back" Destination="On"/>
  </Transitions>
</PcML>
