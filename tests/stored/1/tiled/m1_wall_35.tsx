<?xml version='1.0' encoding='UTF-8'?>
<tileset version="1.8" name="wall" tilewidth="8" tileheight="16" spacing="2" margin="1" tilecount="44" columns="4">
 <tileoffset x="0" y="0" />
 <image source="m1_wall_35.png" width="40" height="198" />
 <tile id="0">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-0.8 0.8,-4 -0.8,-4 -4,-0.8 -4,0.8 -0.8,4 0.8,4 4,0.8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="1">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -4,-4 -4,0.8 -0.8,4 0.8,4 4,0.8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="2">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -0.8,-4 -4,-0.8 -4,0.8 -0.8,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="3">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -4,-4 -4,0.8 -0.8,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="4">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-0.8 0.8,-4 -0.8,-4 -4,-0.8 -4,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="5">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -4,-4 -4,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="6">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -0.8,-4 -4,-0.8 -4,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="7">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -4,-4 -4,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="8">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-0.8 0.8,-4 -4,-4 -4,4 0.8,4 4,0.8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="9">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -4,-4 -4,4 0.8,4 4,0.8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="10">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -4,-4 -4,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="11">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -4,-4 -4,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="12">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-0.8 0.8,-4 -4,-4 -4,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="13">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -4,-4 -4,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="14">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -4,-4 -4,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="15">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -4,-4 -4,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="16">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -4,-4 -4,0.8 -0.8,4 0.8,4 4,0.8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="17">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-0.8 0.8,-4 -4,-4 -4,4 0.8,4 4,0.8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="18">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -4,-4 -4,4 0.8,4 4,0.8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="19">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -0.8,-4 -4,-0.8 -4,0.8 -0.8,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="20">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -4,-4 -4,0.8 -0.8,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="21">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-0.8 0.8,-4 -0.8,-4 -4,-0.8 -4,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="22">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -0.8,-4 -4,-0.8 -4,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="23">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-0.8 0.8,-4 -4,-4 -4,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="24">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -4,-4 -4,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="25">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -4,-4 -4,4 0.8,4 4,0.8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="26">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -4,-4 -4,0.8 -0.8,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="27">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -4,-4 -4,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="28">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -4,-4 -4,0.8 -0.8,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="29">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -0.8,-4 -4,-0.8 -4,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="30">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -4,-4 -4,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="31">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -4,-4 -4,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="32">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -0.8,-4 -4,-0.8 -4,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="33">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-0.8 0.8,-4 -4,-4 -4,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="34">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -4,-4 -4,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="35">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -4,-4 -4,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="36">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -4,-4 -4,4 0.8,4 4,0.8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="37">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-0.8 0.8,-4 -4,-4 -4,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="38">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -4,-4 -4,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="39">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -4,-4 -4,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <tile id="40">
  <objectgroup draworder="index">
   <object id="1" x="4.0" y="12.0">
    <polygon points="4,-4 -4,-4 -4,4 4,4" />
   </object>
  </objectgroup>
 </tile>
 <wangsets>
  <wangset name="wall" type="edge" tile="-1">
   <wangcolor name="wall" color="#8d8fc2" tile="-1" probability="1" />
   <wangcolor name="open" color="#d9cdb4" tile="-1" probability="1" />
   <wangtile tileid="0" wangid="2,0,2,0,2,0,2,0" />
   <wangtile tileid="1" wangid="1,0,2,0,2,0,2,0" />
   <wangtile tileid="2" wangid="2,0,1,0,2,0,2,0" />
   <wangtile tileid="3" wangid="1,0,1,0,2,0,2,0" />
   <wangtile tileid="4" wangid="2,0,2,0,1,0,2,0" />
   <wangtile tileid="5" wangid="1,0,2,0,1,0,2,0" />
   <wangtile tileid="6" wangid="2,0,1,0,1,0,2,0" />
   <wangtile tileid="7" wangid="1,0,1,0,1,0,2,0" />
   <wangtile tileid="8" wangid="2,0,2,0,2,0,1,0" />
   <wangtile tileid="9" wangid="1,0,2,0,2,0,1,0" />
   <wangtile tileid="10" wangid="2,0,1,0,2,0,1,0" />
   <wangtile tileid="11" wangid="1,0,1,0,2,0,1,0" />
   <wangtile tileid="12" wangid="2,0,2,0,1,0,1,0" />
   <wangtile tileid="13" wangid="1,0,2,0,1,0,1,0" />
   <wangtile tileid="14" wangid="2,0,1,0,1,0,1,0" />
   <wangtile tileid="15" wangid="1,0,1,0,1,0,1,0" />
  </wangset>
 </wangsets>
</tileset>
