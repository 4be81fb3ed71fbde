<?xml version='1.0' encoding='UTF-8'?>
<tileset version="1.8" name="floor" tilewidth="16" tileheight="16" spacing="2" margin="1" tilecount="36" columns="12">
 <tileoffset x="0" y="0" />
 <properties>
  <property name="wallslice" value="floor" />
 </properties>
 <image source="hall_floor.png" width="216" height="54" />
 <tile id="0" probability="1" />
 <tile id="15" probability="1" />
 <wangsets>
  <wangset name="floor" type="corner" tile="-1">
   <wangcolor name="floor" color="#d9cdb4" tile="-1" probability="1" />
   <wangtile tileid="0" wangid="0,1,0,1,0,1,0,1" />
   <wangtile tileid="15" wangid="0,1,0,1,0,1,0,1" />
  </wangset>
 </wangsets>
</tileset>
